<?xml version="1.0" encoding="UTF-8"?>
<Products>
  <Product Name="Kettle">
    <Sale Order="501" Price="3200"/>
    <Sale Order="502" Price="2900"/>
  </Product>
  <Product Name="Teacup">
    <Sale Order="501" Price="800"/>
    <Sale Order="501" Price="800"/>
  </Product>
  <Product Name="Tray">
    <Sale Order="502" Price="1500"/>
  </Product>
</Products>
