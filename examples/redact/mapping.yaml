# Masks the people in a payment order, and leaves every other byte as it was.
input:
  format: xml
  records: //CdtTrfTxInf
steps:
  - remove: [Cdtr.PstlAdr, Cdtr.CtctDtls]
  - set:
      Cdtr.Nm: "'Creditor ' & $recordNo"
      CdtrAcct.Id.IBAN: substring(CdtrAcct.Id.IBAN, 0, 2) & '****' & substring(CdtrAcct.Id.IBAN, -4)
  - when: exists(RmtInf.Ustrd)
    set:
      RmtInf.Ustrd: map(RmtInf.Ustrd[*], line => replaceRegex(line, '\S+@\S+', '[e-mail]'))
output:
  format: xml
  preserve: true
tests:
  - name: only the person changes; the comment and the quotes stay
    input: >-
      <Doc><!-- as sent --><CdtTrfTxInf><Amt Ccy='EUR'>1.50</Amt><Cdtr><Nm>A. Lund</Nm><PstlAdr>Oslo</PstlAdr></Cdtr><CdtrAcct><Id><IBAN>NO0012345678901</IBAN></Id></CdtrAcct></CdtTrfTxInf></Doc>
    expect: >-
      <Doc><!-- as sent --><CdtTrfTxInf><Amt Ccy='EUR'>1.50</Amt><Cdtr><Nm>Creditor 1</Nm></Cdtr><CdtrAcct><Id><IBAN>NO****8901</IBAN></Id></CdtrAcct></CdtTrfTxInf></Doc>
