<document reference="suspicious-document00005.txt">
  <feature name="plagiarism" obfuscation="paraphrase" this_offset="351" this_length="340" source_reference="source-document00002.txt" source_offset="747" source_length="311"/>
</document>
