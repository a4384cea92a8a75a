{# The grain of a model: no two rows agree on all of `columns`, and the first is never null. #}
{% test unique_key(model, columns) %}
select {{ columns | join(', ') }}
from {{ model }}
group by all
having count(*) > 1 or {{ columns[0] }} is null
{% endtest %}
