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
