{# An id that depends on the given columns alone, so that it survives revisions and rebuilds. #}
{% macro stable_id(columns) -%}
    left(sha256(json_array({{ columns }})::varchar), 16)
{%- endmacro %}

{# Spellings of one chip differ in case, punctuation, trademarks and remarks on how it was run. #}
{% macro accelerator_key(name) -%}
    regexp_replace(
        lower({{ name }}), '\((r|tm|x\d+|power cap[^)]*)\)|^virtualized|[^\pL\pN]', '', 'g'
    )
{%- endmacro %}

{% macro source_link(tree_url, path) -%}
    {{ tree_url }} || replace(url_encode({{ path }}), '%2F', '/')
{%- endmacro %}

{# Names that dbt cannot list by itself, such as a folder's models. Without them nothing is built. #}
{% macro listed(names) -%}
    {%- if not names -%}
        {{ exceptions.raise_compiler_error('This project needs a home. Use `make dbt ARGS="..."`.') }}
    {%- endif -%}
    {{ names }}
{%- endmacro %}
