{{ shortfall_rule(
    'first_tops',
    compared_with="'its first comparable run'",
    cause='Suspect dust, worn thermal paste, a failing fan or a changed driver.',
) }}
