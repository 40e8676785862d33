version: 1
description: Adds up a stock list in a variable and sets a status, and passes the file on unchanged.
input: { format: csv }
variables: { units: 0 }
steps:
  - let:
      units: $units + number(onHand)
  - status: $units & ' units in ' & $recordNo & ' rows'
output: { format: source }
