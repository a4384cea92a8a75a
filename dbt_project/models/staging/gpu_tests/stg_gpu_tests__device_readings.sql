select * exclude (uuid, serial, is_index_known, is_known_by_serial)
from ({{ rows_of_runs(source('gpu_tests', 'gpu_devices')) }})
