{%- set rules = listed(env_var('BENCHLEDGER_RULES', '')).split() -%}

{{ answers_of(rules | reject('in', rules_of_one_test().split())) }}
