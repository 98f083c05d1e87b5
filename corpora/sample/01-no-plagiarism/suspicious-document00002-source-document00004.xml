<document reference="suspicious-document00002.txt">
</document>
