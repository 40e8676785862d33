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
