# What `rcm init` writes: a word for the sample rule, its example, and a text to resolve.
word: フェリー
marked: "[フェリー]は六時に出た。[フェリー]は九時に着いた。"
text: |
  田中社長は月曜日に神戸を訪れた。新しい船を買うと述べた。

  フェリーは六時に出た。フェリーは九時に着いた。
