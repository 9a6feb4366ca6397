format: 4
