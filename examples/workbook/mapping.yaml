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
tests:
  - name: the total and the payment are converted
    input:
      [{ orderNo: "7", orderDate: "2024-03-01", customer: Bo, zipCode: "00501", paid: "true", total: "2.5" }]
    expect: [{ order: "7", date: "2024-03-01", customer: Bo, zip: "00501", paid: true, total: 2.5 }]
