format: 3
protect: true
