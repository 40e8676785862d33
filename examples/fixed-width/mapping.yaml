version: 1
description: A fixed-width goods receipt, between its heading and its count, as CSV.
input: { format: text, skipRows: 2, skipFooter: 1 }
steps:
  - select:
      item: substring(line, 0, 6)
      description: trim(substring(line, 6, 26))
      received: formatTime(parseTime(substring(line, 26, 34), 'yyyyMMdd'), 'yyyy-MM-dd')
      quantity: number(substring(line, 34, 40))
      price: fixed(number(substring(line, 40, 48)) / 100, 2)
output: { format: csv }
