version: 1
description: The orders in an Excel workbook that has a title, headings in capitals and a total.
input: { format: xlsx, sheet: Orders, header: find, skipFooter: 1, trim: true, nulls: ["", n/a] }
steps:
  - select:
      order: orderNo
      date: orderDate
      customer: customer
      zip: zipCode
      paid: boolean(paid)
      total: number(total)
