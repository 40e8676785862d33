<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02">
  <BkToCstmrStmt>
    <GrpHdr><MsgId>EXAMPLE-0305</MsgId><CreDtTm>2024-03-05T18:00:00</CreDtTm></GrpHdr>
    <Stmt>
      <Id>2024-044</Id>
      <Acct><Id><IBAN>DE00123456780000012345</IBAN></Id><Ccy>EUR</Ccy></Acct>
      <Ntry>
        <Amt Ccy="EUR">1250.00</Amt>
        <CdtDbtInd>CRDT</CdtDbtInd>
        <Sts>BOOK</Sts>
        <BookgDt><Dt>2024-03-04</Dt></BookgDt>
        <AcctSvcrRef>082000549</AcctSvcrRef>
        <NtryDtls>
          <TxDtls>
            <RltdPties><Dbtr><Nm>Beispiel Möbel &amp; Söhne</Nm></Dbtr></RltdPties>
            <RmtInf>
              <Ustrd>Invoice 2024-017</Ustrd>
              <Ustrd>Invoice 2024-021, less credit note 4</Ustrd>
            </RmtInf>
          </TxDtls>
        </NtryDtls>
      </Ntry>
      <Ntry>
        <Amt Ccy="EUR">389.90</Amt>
        <CdtDbtInd>DBIT</CdtDbtInd>
        <Sts>BOOK</Sts>
        <BookgDt><Dt>2024-03-05</Dt></BookgDt>
        <AcctSvcrRef>082000550</AcctSvcrRef>
        <NtryDtls>
          <TxDtls>
            <RltdPties><Cdtr><Nm>Example Power</Nm></Cdtr></RltdPties>
            <RmtInf>
              <Ustrd>March instalment</Ustrd>
            </RmtInf>
          </TxDtls>
          <TxDtls>
            <RltdPties><Cdtr><Nm>Example Telecom</Nm></Cdtr></RltdPties>
            <RmtInf>
              <Ustrd>Customer 00417</Ustrd>
            </RmtInf>
          </TxDtls>
        </NtryDtls>
      </Ntry>
    </Stmt>
    <Stmt>
      <Id>2024-012</Id>
      <Acct><Id><IBAN>CH0012345000000067890</IBAN></Id><Ccy>CHF</Ccy></Acct>
      <Ntry>
        <Amt Ccy="CHF">4.50</Amt>
        <CdtDbtInd>DBIT</CdtDbtInd>
        <Sts>BOOK</Sts>
        <BookgDt><Dt>2024-03-05</Dt></BookgDt>
        <AcctSvcrRef>082000551</AcctSvcrRef>
      </Ntry>
    </Stmt>
  </BkToCstmrStmt>
</Document>
