{{ config(meta={'parameters': 'model_name, scenario_name, accelerator_count := null'}) }}

{{ ranked_briefly(first='rank,') }}
order by group_id, rank, result_id
