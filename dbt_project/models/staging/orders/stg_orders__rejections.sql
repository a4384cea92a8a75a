{{ uploaded_rows('orders', 'rejections') }}
