{{ staged_retractions('uploads') }}
