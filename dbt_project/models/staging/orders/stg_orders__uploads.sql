{{ staged_uploads('orders') }}
