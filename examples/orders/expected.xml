<?xml version="1.0" encoding="UTF-8"?>
<ord:Orders xmlns:ord="urn:example:orders:1">
  <ord:Order id="1001">
    <ord:Customer>Müller &amp; Söhne</ord:Customer>
    <ord:Date>2024-03-05</ord:Date>
    <ord:Line sku="007" quantity="3" price="0.10">Washer M6</ord:Line>
    <ord:Line sku="0450" quantity="2.5" price="4.20">Hose 1/2", per metre</ord:Line>
    <ord:Total currency="EUR">10.80</ord:Total>
  </ord:Order>
  <ord:Order id="1002">
    <ord:Customer>Café Lumière</ord:Customer>
    <ord:Date>2024-03-06</ord:Date>
    <ord:Line sku="12E3" quantity="1" price="1234.50">Espresso machine; two groups</ord:Line>
    <ord:Line sku="0088" quantity="100" price="0.07">Filter papers</ord:Line>
    <ord:Total currency="EUR">1241.50</ord:Total>
  </ord:Order>
</ord:Orders>
