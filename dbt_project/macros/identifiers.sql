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
