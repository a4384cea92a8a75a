{{ config(meta={'parameters': 'model_name'}) }}

select distinct model from {{ ref('curve_points') }}
where model_key = {{ typed_model_key('model_name') }}
