<document reference="suspicious-document00006.txt">
  <feature name="plagiarism" obfuscation="paraphrase" this_offset="369" this_length="211" source_reference="source-document00005.txt" source_offset="625" source_length="200"/>
</document>
