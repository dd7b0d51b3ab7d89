<?xml version="1.0"?>
<!DOCTYPE source_file SYSTEM "apf.v4.0.1.dtd">
<source_file URI="ace2004.sgm" TYPE="text">
<document DOCID="cafe04">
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
 <relation ID="R1" TYPE="EMP-ORG" SUBTYPE="Employ-Executive">
  <rel_entity_arg ENTITYID="E1" ARGNUM="1"/><rel_entity_arg ENTITYID="E2" ARGNUM="2"/>
  <relation_mention ID="R1-1" LDCLEXICALCONDITION="Verbal">
   <rel_mention_arg ENTITYMENTIONID="E2-1" ARGNUM="2"/><rel_mention_arg ENTITYMENTIONID="E1-1" ARGNUM="1"/>
  </relation_mention>
 </relation>
</document>
</source_file>
