# The words from which the attributes of Chinese mentions are read. Spaces separate words.
# They are in simplified characters, to which traditional text is folded.

# Forms, the citation form first: person, number, gender, animacy.
pronouns:
  我 俺: first singular unknown animate
  我们 咱们 咱 俺们: first plural unknown animate
  你 您 妳: second singular unknown animate
  你们 妳们: second plural unknown animate
  他: third singular male animate
  她: third singular female animate
  它 牠: third singular neuter unknown
  他们: third plural unknown unknown
  她们: third plural female animate
  它们 牠们: third plural neuter unknown
  其: third unknown unknown unknown
  自己 自身: third unknown unknown unknown
reflexives: 自己 自身

# By first character: 这 stands for 这位, 这家 and so on. A numeral makes a phrase indefinite.
determiners:
  definite: 该 此
  demonstrative: 这 那
  indefinite: 某 另
  quantifier: 各 每 所 许 部 不 很

numbers:
  plural: >
    父母 夫妇 夫妻 双方 两人 二人 三人 两国 人员 人民 群众 民众 居民 村民 员工 兄弟 姐妹 家人 家属
    观众 球迷 歌迷 大家 人们 各方 族人 子女

# Also by the last character of a noun, if it is listed here alone.
genders:
  male: >
    先生 男子 男人 男孩 男士 男生 男婴 男友 丈夫 老公 父亲 爸爸 儿子 哥哥 弟弟 爷爷 祖父 外公 叔叔 舅舅
    伯伯 孙子 侄子 女婿 岳父 国王 王子 皇帝 小伙子 小伙 大爷 老汉 新郎 少年 父 兄 哥 弟 叔 爷
  female: >
    女士 小姐 夫人 太太 女子 女人 女孩 女生 女婴 女友 妻子 老婆 母亲 妈妈 女儿 姐姐 妹妹 奶奶 祖母 外婆
    阿姨 孙女 侄女 儿媳 岳母 女王 王后 公主 姑娘 孕妇 大妈 新娘 少女 母 妻 姐 妹 女 妇 娘 婆

# Characters that end a given name, or the first part of a transliterated one.
given_names:
  male: 强 军 伟 刚 勇 峰 涛 斌 磊 鹏 辉 杰 国 龙 东 浩 波 雄 彪 民 生 山 康 德 夫 郎 福 贵 翰 姆 克 豪 铭
  female: >
    芳 娟 丽 娜 婷 梅 兰 玲 燕 霞 秀 莉 萍 雪 琳 慧 静 芬 花 珍 淑 娅 妮 莎 丝 蒂 琴 倩 媛 婉 薇 凤 娥 惠 莲

name_fillers: 有限公司 股份 有限 公司 集团 控股 责任 省 市 县 区 镇 村 州 队 共和国 先生 女士
speech_verbs: >
  说 称 道 问 表示 指出 强调 认为 透露 介绍 回应 解释 补充 宣布 告诉 回忆 写道 说道 坦言 坦白 承认
  否认 警告 呼吁 声称 坚称 辩称 反驳 证实 预计 希望 提醒 建议 抱怨 指责 批评 担心 相信 感叹 回答 发现
quotes: “” ‘’ 「」 『』 ""
