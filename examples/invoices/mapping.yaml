version: 1
description: A record for each invoice line. Long numbers keep their digits, and totals are exact.
input: { format: ndjson }
steps:
  - explode: lines
  - filter: lines.qty > 0
  - rename: { lines: line, no: invoice }
  - set:
      customer: trim(customer.name)
      line.total: line.qty * line.price
output: { format: json, indent: 2 }
tests:
  - name: a line without a quantity is left out
    input: [{ no: 7, customer: { name: " A " }, lines: [{ qty: 0, price: 5 }, { qty: 3, price: 0.1 }] }]
    expect: [{ invoice: 7, customer: A, line: { qty: 3, price: 0.1, total: 0.3 } }]
