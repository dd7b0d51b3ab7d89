# The words from which the attributes of Japanese mentions are read. Spaces separate words.

# Forms, the citation form first: person, number, gender, animacy.
pronouns:
  私 わたし わたくし 僕 ぼく 俺 おれ: first singular unknown animate
  我々 われわれ 私たち: first plural unknown animate
  あなた 君 きみ お前: second singular unknown animate
  彼: third singular male animate
  彼女: third singular female animate
  彼ら: third plural unknown animate
  これ: third singular neuter inanimate
  それ: third singular neuter inanimate
  あれ: third singular neuter inanimate
  これら: third plural unknown unknown
  それら: third plural unknown unknown
  ここ そこ あそこ: third singular neuter inanimate
  自分 自身 自ら: third unknown unknown unknown
reflexives: 自分 自身 自ら

determiners:
  definite: 同 本 当
  demonstrative: この その あの
  quantifier: 各 全 諸

numbers:
  plural: たち 達 ら 人々
genders:
  male: 父 兄 弟 夫 息子 男 男性 王 長男 次男 王子 少年
  female: 母 姉 妹 妻 娘 女 女性 女王 長女 次女 王女 少女 女優

name_fillers: 氏 さん 様 君 ちゃん 株式 会社
speech_verbs: 言う いう 述べる 話す 語る 答える 尋ねる 叫ぶ 発表 主張 説明 指摘 強調
quotes: 「」 『』 “”

# The entity type of a noun that ends in these one or two characters.
types:
  PERSON: >
    者 家 人 員 師 士 官 長 氏 さん 手 王 将 優 臣 僧 民 帝 皇 首相 統領 教授 監督 学生 生徒 主
    父 母 兄 弟 姉 妹 夫 妻 娘 息子 男 女 男性 女性 子供 彼 彼女 私
  ORGANIZATION: >
    社 企業 団 団体 組織 機関 政府 党 省 庁 局 軍 隊 大学 学校 協会 員会 組合 連盟 銀行 法人 国家
  LOCATION: 国 県 市 町 村 州 郡 区 都 島 地域 地方 都市 駅
