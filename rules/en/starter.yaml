# What `rcm init` writes: a word for the sample rule, its example, and a text to resolve.
word: ferry
marked: "[The ferry] left at six. [The ferry] from Oban came at nine."
text: |
  Ina Voss, the president of Orrin Corporation, visited Oban on Monday. She said that the
  company would buy two ships.

  The ferry left at six. The ferry from Mull came at nine, and its captain met Voss.
