{{ shortfall_rule(
    'sibling_median_tops',
    compared_with="if(siblings = 1, 'the other GPU', format('the median of the {} other GPUs', siblings))",
    cause='Suspect the cooling, seating or silicon of this GPU.',
) }}
