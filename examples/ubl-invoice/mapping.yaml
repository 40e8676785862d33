version: 1
description: A shop's order as a UBL invoice, with a subtotal for each rate of tax.
variables: { currency: EUR }
functions:
  money(x): { "@currencyID": $currency, "#text": "fixed(x, 2)" }
  net(lines): sum(map(lines, l => l.qty * l.price))
  tax(rate): round(net(rate.items) * rate.key / 100, 2)
  subtotal(rate):
    cbc:TaxableAmount: money(net(rate.items))
    cbc:TaxAmount: money(tax(rate))
    cac:TaxCategory: { cbc:Percent: rate.key, cac:TaxScheme.cbc:ID: "'VAT'" }
  line(l, i):
    cbc:ID: i + 1
    cbc:InvoicedQuantity: { "@unitCode": "'C62'", "#text": l.qty }
    cbc:LineExtensionAmount: money(net([l]))
    cac:Item.cbc:Name: l.title
    cac:Price.cbc:PriceAmount: money(l.price)
steps:
  - let: { currency: currency, rates: "groupBy(items, l => l.vat)" }
  - select:
      cbc:ID: "'INV-' & number"
      cbc:IssueDate: formatTime(parseTime(placed), 'yyyy-MM-dd')
      cbc:DocumentCurrencyCode: $currency
      cac:AccountingCustomerParty.cac:Party.cac:PartyName.cbc:Name: customer.name
      cac:TaxTotal:
        cbc:TaxAmount: money(sum(map($rates, tax)))
        cac:TaxSubtotal: map($rates, subtotal)
      cac:LegalMonetaryTotal:
        cbc:LineExtensionAmount: money(net(items))
        cbc:PayableAmount: money(net(items) + sum(map($rates, tax)))
      cac:InvoiceLine: map(items, (l, i) => line(l, i))
output:
  format: xml
  single: true
  root: Invoice
  indent: 2
  namespaces:
    "": urn:oasis:names:specification:ubl:schema:xsd:Invoice-2
    cac: urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2
    cbc: urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2
tests:
  - name: tax is rounded once for each rate, not for each line
    input:
      - {
          number: 1,
          placed: 2026-01-02,
          currency: CHF,
          items: [{ qty: 1, price: 0.07, vat: 7 }, { qty: 1, price: 0.07, vat: 7 }],
        }
    expect:
      - cbc:ID: INV-1
        cbc:IssueDate: 2026-01-02
        cbc:DocumentCurrencyCode: CHF
        cac:TaxTotal:
          cbc:TaxAmount: &tax { "@currencyID": CHF, "#text": "0.01" }
          cac:TaxSubtotal:
            - cbc:TaxableAmount: &net { "@currencyID": CHF, "#text": "0.14" }
              cbc:TaxAmount: *tax
              cac:TaxCategory: { cbc:Percent: 7, cac:TaxScheme: { cbc:ID: VAT } }
        cac:LegalMonetaryTotal:
          cbc:LineExtensionAmount: *net
          cbc:PayableAmount: { "@currencyID": CHF, "#text": "0.15" }
        cac:InvoiceLine:
          - &line
            cbc:ID: 1
            cbc:InvoicedQuantity: { "@unitCode": C62, "#text": 1 }
            cbc:LineExtensionAmount: &price { "@currencyID": CHF, "#text": "0.07" }
            cac:Price: { cbc:PriceAmount: *price }
          - { <<: *line, cbc:ID: 2 }
