{{ uploaded_rows('orders', 'orders') }}
