{{ uploaded_rows('reference', 'benchmark_versions') }}
