# re3d (Dstl).
types:
  AlliesOf: []
  Apart: []
  BelongsTo: []
  CoLocated: []
  CommWith: []
  Dislikes: []
  FightingAgainst: []
  HasAttrOf: []
  InChargeOf: []
  Likes: []
symmetric: [AlliesOf, Apart, CoLocated, CommWith, FightingAgainst]
