{{ result_changes(ref('mlperf_revisions'), ref('mlperf_result_history')) }}
