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
tests:
  - name: an item keeps its zeros, and cents become a price
    input: |
      ITEM  DESCRIPTION         RECEIVED   QTY   CENTS
      ------------------------------------------------
      000007Nut                 20240229    10     105
      1 ITEM
    expect: |
      item,description,received,quantity,price
      000007,Nut,2024-02-29,10,1.05
