{{ fetched_rejections('mlperf_training', source('mlperf_training', 'rejections')) }}
