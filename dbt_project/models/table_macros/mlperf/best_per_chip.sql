{{ config(meta={'parameters': 'model_name, scenario_name, accelerator_count := null'}) }}

{{ ranked_briefly() }}
where is_best_of_chip
order by group_id asc, perf_per_accelerator desc, merit desc, result_id asc
