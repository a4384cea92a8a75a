{{ staged_uploads('gpu_tests') }}
