<?xml version="1.0"?>
<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">
<source_file URI="ace2005.sgm" TYPE="text">
<document DOCID="cafe05">
 <timex2 ID="T1"><timex2_mention ID="T1-1"><extent><charseq START="9" END="18">2004-01-05</charseq></extent></timex2_mention></timex2>
 <entity ID="E1" TYPE="PER">
  <entity_mention ID="E1-1" TYPE="NAM">
   <extent><charseq START="22" END="29">Ina Voss</charseq></extent>
   <head><charseq START="22" END="29">Ina Voss</charseq></head>
  </entity_mention>
  <entity_mention ID="E1-2" TYPE="PRO">
   <extent><charseq START="61" END="63">She</charseq></extent>
   <head><charseq START="61" END="63">She</charseq></head>
  </entity_mention>
  <entity_attributes><name><charseq START="22" END="29">Ina Voss</charseq></name></entity_attributes>
 </entity>
 <entity ID="E2" TYPE="ORG">
  <entity_mention ID="E2-1" TYPE="NAM">
   <extent><charseq START="36" END="58">Café Münz/Orr &amp; Kay</charseq></extent>
   <head><charseq START="36" END="58">Café Münz/Orr &amp; Kay</charseq></head>
  </entity_mention>
  <entity_mention ID="E2-2" TYPE="PRO">
   <extent><charseq START="71" END="72">it</charseq></extent>
   <head><charseq START="71" END="72">it</charseq></head>
  </entity_mention>
 </entity>
 <relation ID="R1" TYPE="ORG-AFF" SUBTYPE="Employment">
  <relation_argument REFID="E1" ROLE="Arg-1"/><relation_argument REFID="E2" ROLE="Arg-2"/>
  <relation_mention ID="R1-1">
   <relation_mention_argument REFID="T1-1" ROLE="Time-Within"/>
   <relation_mention_argument REFID="E1-1" ROLE="Arg-1"/><relation_mention_argument REFID="E2-1" ROLE="Arg-2"/>
  </relation_mention>
 </relation>
 <relation ID="R2" TYPE="METONYMY"><relation_argument REFID="E1" ROLE="Arg-1"/><relation_argument REFID="E2" ROLE="Arg-2"/></relation>
</document>
</source_file>
