<document reference="suspicious-document00008.txt">
</document>
