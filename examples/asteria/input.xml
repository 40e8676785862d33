<?xml version="1.0" encoding="UTF-8"?>
<root>
  <Order>
    <No>501</No>
    <Item><Name>Kettle</Name><Price>3200</Price></Item>
    <Item><Name>Teacup</Name><Price>800</Price></Item>
    <Item><Name>Teacup</Name><Price>800</Price></Item>
  </Order>
  <Order>
    <No>502</No>
    <Item><Name>Tray</Name><Price>1500</Price></Item>
    <Item><Name>Kettle</Name><Price>2900</Price></Item>
  </Order>
</root>
