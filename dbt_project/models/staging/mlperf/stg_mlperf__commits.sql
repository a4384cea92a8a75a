{{ config(materialized='quick_table') }}

select * exclude (round) from ({{ fetched_commits('mlperf') }})
