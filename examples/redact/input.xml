<?xml version="1.0" encoding="UTF-8"?>
<!-- A made-up payment order, shaped like ISO 20022 pain.001. -->
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pain.001.001.09">
  <CstmrCdtTrfInitn>
    <GrpHdr>
      <MsgId>2024-03-15-001</MsgId>
      <NbOfTxs>2</NbOfTxs>
      <CtrlSum>1310.50</CtrlSum>
      <InitgPty><Nm>Example &amp; Sons</Nm></InitgPty>
    </GrpHdr>
    <PmtInf>
      <PmtMtd>TRF</PmtMtd>
      <CdtTrfTxInf>
        <PmtId><EndToEndId>E-0001</EndToEndId></PmtId>
        <Amt><InstdAmt Ccy='EUR'>1250.00</InstdAmt></Amt>
        <Cdtr>
          <Nm>Erika Mustermann</Nm>
          <PstlAdr>
            <StrtNm>Musterweg 1</StrtNm>
            <TwnNm>Köln</TwnNm>
          </PstlAdr>
          <CtryOfRes>DE</CtryOfRes>
        </Cdtr>
        <CdtrAcct><Id><IBAN>DE00123456780000001234</IBAN></Id></CdtrAcct>
        <!-- approved twice -->
        <RmtInf>
          <Ustrd>Invoice 2024-117</Ustrd>
          <Ustrd>Questions to erika@example.com</Ustrd>
        </RmtInf>
      </CdtTrfTxInf>
      <CdtTrfTxInf>
        <PmtId><EndToEndId>E-0002</EndToEndId></PmtId>
        <Amt><InstdAmt Ccy='EUR'>60.50</InstdAmt></Amt>
        <Cdtr>
          <Nm><![CDATA[Jan & Co]]></Nm>
          <CtctDtls><PhneNb>+31-00-0000000</PhneNb></CtctDtls>
        </Cdtr>
        <CdtrAcct><Id><IBAN>NL00BANK0000005678</IBAN></Id></CdtrAcct>
      </CdtTrfTxInf>
    </PmtInf>
  </CstmrCdtTrfInitn>
</Document>
