# What `rcm init` writes: a word for the sample rule, its example, and a text to resolve.
word: 渡轮
marked: "[渡轮]六点开走了。[渡轮]九点到了。"
text: |
  王芳是海星公司的总裁。她星期一访问了青岛。

  渡轮六点开走了。渡轮九点到了。
