"""Tables that users keep: prices, and rows that extend the dbt seeds."""
