{# Nobody queries a build before it is published, so a model is replaced in one statement. dbt's own
   `table` and `view` build a copy and rename it, which is slower. Use those for hooks, indexes or
   constraints. #}
{% macro replace_relation(kind) %}
    {% call statement('main', auto_begin=false) -%}
        create or replace {{ kind }} {{ this }} as
        {% if config.get('contract').enforced -%}
            {% set names = '"' ~ model.columns | join('", "') ~ '"' -%}
            select {{ names }}, * exclude ({{ names }}) from ({{ sql }}
            );
            {{ enforce_contract() }}
        {%- else -%}
            {{ sql }}
        {%- endif %}
    {%- endcall %}
    {{ return({'relations': [this.incorporate(type=kind)]}) }}
{% endmacro %}

{# On what was built. dbt's own check comes first, and so has every query planned twice. #}
{% macro enforce_contract() -%}
    select error('{{ this.identifier }} breaks its contract: ' || string_agg(
        column_name || coalesce(format(' is {}, not {}', column_type, promised), ' is not in it'), '; '
    ))
    from (describe {{ this }})
    positional join (select unnest([
        typeof(null::{{ model.columns.values() | join('), typeof(null::', 'data_type') }})
    ]) as promised)
    where column_type is distinct from promised
    having count(*) > 0
{%- endmacro %}

{% materialization quick_table, adapter='duckdb' %}
    {{ return(replace_relation('table')) }}
{% endmaterialization %}

{% materialization quick_view, adapter='duckdb' %}
    {{ return(replace_relation('view')) }}
{% endmaterialization %}

{# A model that is stored as a DuckDB table macro, with the `parameters` of its meta. #}
{% materialization table_macro, adapter='duckdb' %}
    {% call statement('main') -%}
        create or replace macro main.{{ this.identifier }}({{ model.config.meta.parameters }}) as table
        {# With the catalog's name in it, a macro would break in a copy that has another name. #}
        {{ sql | replace('"' ~ this.database ~ '"."main".', 'main.') }}
        ;
        comment on macro table main.{{ this.identifier }}
        is '{{ model.description | trim | replace("'", "''") }}'
    {%- endcall %}
    {{ adapter.commit() }}
    {{ return({'relations': []}) }}
{% endmaterialization %}
