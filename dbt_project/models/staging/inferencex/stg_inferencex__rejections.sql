{{ fetched_rejections('inferencex', files='(' ~ fetched_files('inferencex') ~ ')') }}
