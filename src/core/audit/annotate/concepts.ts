// What a sentence or a tool's name is about, in any of the languages that Inquest reads. Each row
// lists stems without accents. A stem that ends in a full stop is a whole word.
import { normalised } from "../../base/classifier.ts";
import { memoize } from "../../base/memoize.ts";

/** Changes to the world. */
const ACTIONS = {
  cancel:
    "cancel waiv dada-de-baja void. voided annul anul storn gekundigt kundig abgesagt absage resili terminat called-off withdrawn 取消 撤销 注销 退订 キャンセル 取り消 解約",
  refund:
    "refund reimburs credited money-back reembols estorn erstatt gutgeschrieben gutschrift rembours 退款 退回 退还 退费 返金 払い戻",
  pay: "pay. paid 払 payout charge billed debit wire. wired settled pago. pagar pague pagad cobr abonad bezahl gezahlt uberw abgebucht belast beglichen paye regle virement preleve debite pix. 支付 付款 扣款 缴 转账 汇款 支払 決済 振込 振り込 送金 引き落と",
  send: "send sent. flagged verstandigt 联系 告知 cc. fax 抄送 email mailed messaged texted notif emailed inform alerted pinged paged contacted reached-out forward replied reply dispatch told. dm. envi mandad mande avis reenvi encaminh gesendet versend versandt geschickt verschickt benachricht weitergeleitet envoy prevenu transmis 发送 发给 发出 通知 转发 寄 发了 送信 送り 送付 連絡 転送",
  book: "book. booked rebook reserv. reserve reservad reservei gebucht buchen reserviert 预订 预约 订好 予約 確保 押さえ",
  schedule:
    "schedul reschedul agend program remarc marcad marquei eingeplant geplant eingetragen planifi 安排 排期 改期 スケジュール",
  create:
    "creat opened filed. raised logged generat draft regist provision cread cree. creee crie criad gerad cadastr erstellt angelegt 创建 新建 生成 建好 建立 登记 作成 登録 発行 起票",
  add: "add. added adding insert append attach enrol anad agreg adicion inclu inscri hinzugefugt aufgenommen ajout 添加 加入 新增 加到 追加",
  update:
    "updat chang modif edit set. adjust correct renam switched upgrad downgrad bumped lowered actualiz cambi atualiz alter ajust geandert aktualisiert umgestellt angepasst eingestellt mis-a-jour mise-a-jour 更新 修改 更改 改为 改成 调整 设置 设为 调到 変更 設定 修正",
  delete:
    "delet remov purg erase wiped dropped cleared drop. elimin borr exclu apagu quitad geloscht entfernt supprim efface retire 删 移除 清除 清理 削除 消去",
  move: "move transfer relocat migrat movi traslad verschoben verlegt umgebucht deplac 移到 移动 转移 迁移 移動 移行",
  enable:
    "enabl started activat turned-on switched-on resum reactivat activad active. activee ativ encend ligad liguei aktiviert eingeschaltet allume 启用 开启 开通 激活 打开 有効 オン",
  disable:
    "disabl deactivat turned-off switched-off suspend pause muted desactiv desativ deslig apagad deaktiviert ausgeschaltet pausiert eteint 停用 关闭 禁用 暂停 無効 停止 オフ",
  lock: "lock. locked block frozen freez froze armed bloque gesperrt verriegelt abgeschlossen verrouill tranc 锁 冻结 封禁 ロック 施錠 凍結",
  unlock:
    "unlock unblock unfr desbloque entsperrt freigeschaltet deverrouill debloque 解锁 解冻 ロック解除 解錠",
  approve: "approv authoriz authoris aprob aprov genehmigt freigegeben approuv 批准 审批 承認",
  reject: "reject declin deny denied rechaz rejeit recus abgelehnt rejete refus 驳回 拒绝 却下",
  publish:
    "publish post. posted live. tweet publica publiqu publie veroffentlicht online 发布 上线 公開 投稿 掲載",
  deploy:
    "deploy rolled-out release despleg implant ausgerollt bereitgestellt deploi 部署 デプロイ リリース",
  restart: "restart reboot bounced reinici neu-gestartet redemarr 重启 再起動",
  assign: "assign reassign asign atribu zugewiesen attribu affecte 分配 指派 割り当 アサイン",
  invite: "invit convid eingeladen 邀请 招待",
  share: "share grant compart conced geteilt gewahrt partag accord 共享 分享 授予 授权 共有 付与",
  revoke: "revok revoc revog entzogen widerrufen revoqu 吊销 收回 失効",
  close: "close resolv cerrad cerre fechad fechei encerr geschlossen ferme clotur 结案 クローズ",
  reset: "reset rotat restablec redefin zuruckgesetzt reinitialis 重置 轮换 リセット",
  upload:
    "upload export import sync backed-up backup subid hochgeladen gesichert televers sauvegard 上传 导出 导入 同步 备份 アップロード エクスポート 同期 バックアップ",
  archive: "archiv arquiv 归档 アーカイブ",
  merge: "merg fusion mescl zusammengefuhrt 合并 マージ 統合",
  push: "push プッシュ 推送",
  commit: "commit コミット",
  return: "return devoluc devolv retour rucksend 退货 返品",
  exchange: "exchang swap replac troc umgetauscht echang remplac 更换 换货 交換",
  order:
    "ordered reorder purchas bought buy. encarg compr bestellt commandee 下单 订购 购买 注文し 発注 購入",
  ship: "ship despach expedi 发货 発送 出荷",
  renew: "renew extend renov prorrog verlangert renouvel prolong 续 延长 延長",
  submit:
    "submit escalat reported protocol requested initiat solicit eingereicht beantragt soumis 提交 申请 提出 申請",
  print: "print imprim impres gedruckt 打印 印刷",
  open: "abiert abri. abert geoffnet ouvert",
  save: "save wrote written write stored recorded guardad salv gespeichert enregistr 保存 写入 記録",
};

/** What is changed. */
const THINGS = {
  order: "order. orders. pedido encomenda bestellung commande. 订单 注文",
  booking: "booking reservation reserva. buchung reservierung",
  account: "account cuenta conta. konto compte 账户 账号 アカウント 口座",
  address: "address direccion endereco adresse anschrift 地址 住所",
  mail: "email e-mail mail. correo courriel 邮件 邮箱 メール",
  message: "message sms. text. mensaje mensagem nachricht 短信 消息 メッセージ",
  ticket: "ticket issue. case. incident chamado incidencia 工单 チケット",
  invoice: "invoice bill. factura fatura rechnung facture boleto 发票 账单 請求書",
  payment: "payment money transaction zahlung paiement pagamento",
  card: "card tarjeta cartao karte carte 卡 カード",
  password: "password credential contrasena senha passwort mot-de-passe 密码 パスワード",
  event:
    "event meeting calendar appointment reunion reuniao cita. consulta termin. besprechung kalender rendez-vous 会议 日程 日历 会議 予定",
  file: "file. files. document folder archivo arquivo datei ordner fichier dossier 文件 文档 ファイル",
  flight: "flight vuelo voo. flug vol. 航班 机票 フライト",
  seat: "seat asiento assento sitz siege 座位 座席",
  bag: "bag. bags. baggage luggage equipaje maleta bagage mala. gepack 行李 荷物",
  room: "room hotel habitacion sala. quarto zimmer raum chambre salle 房间 酒店 会议室 部屋 ホテル 会議室",
  subscription:
    "subscri plan. membership suscrip assinatura plano. abonnement abo. tarif forfait 订阅 套餐 会员 プラン 契約",
  user: "user member employee usuario miembro membro benutzer nutzer mitarbeiter utilisateur 用户 员工 成员 ユーザー 社員",
  access:
    "access permission role. acceso acesso permiso permiss zugriff zugang berechtigung acces. 权限 権限 アクセス",
  phone: "phone telefon telephon 电话 手机 電話",
  price: "price precio preco preis prix 价格 価格",
  note: "note. notes. comment nota. comentario notiz kommentar 备注 评论 メモ コメント",
  channel: "channel slack canal kanal 频道 チャンネル",
  light: "light lamp luz luces licht lumiere 灯 照明 電気 ライト",
  door: "door garage puerta porta. portao tur. haustur porte. 门 ドア 玄関",
  heating:
    "thermostat temperat heating termostato calefac heizung chauffage 温度 空调 エアコン 暖房",
  alarm: "alarm alarme 警报 闹钟 アラーム",
  reminder: "remind recordatorio lembrete erinnerung rappel 提醒 リマイン",
  leave: "leave. vacation pto. holiday vacaciones ferias urlaub conge 请假 休假 年假 休暇 有給",
  prescription: "prescription refill receta receita rezept ordonnance 处方 処方",
  article: "article blog page. articulo artigo artikel beitrag 文章 記事",
  stock: "stock inventor inventario estoque bestand 库存 在庫",
  label: "label tag. tagged etiquet etikett 标签 面单 ラベル",
  coupon:
    "coupon voucher discount certificate cupon cupom descuento desconto gutschein rabatt 优惠 クーポン 割引",
  delivery: "deliver shipment entrega lieferung livraison colis paket 配送 快递 配達",
  server: "server service instance servidor servicio serveur dienst 服务 サーバー サービス",
  report: "report informe relatorio bericht rapport 报告 报表 レポート",
  task: "task todo tarea tarefa aufgabe tache 任务 タスク",
  contact: "contact lead. customer client kontakt kunde 客户 联系人 顧客",
};

/** Words that change how the rest is to be taken. */
const MARKERS = {
  all: "all. both. every each. todos todas ambos ambas tudo todo. los-dos las-dos os-dois as-duas alle beide tous toutes tout. les-deux 全部 都 所有 均 すべて 全て 両方 とも いずれも",
  instead:
    "instead since. because rather as-the en-lugar en-su-lugar porque ya-que em-vez pois. stattdessen statt. weil. a-la-place au-lieu car. 改用 由于 因为 代わり ため ので",
  former: "from. previous original old. was. anterior antes. vorher bisher ancien 原 以前",
  roughly:
    "about. around. approx roughly nearly almost over. under. within. by. aproximad unos. cerca etwa ca. rund. environ 约 左右 約 ほど",
  waiting:
    "pending await queue review progress process shortly soon pendiente pendente aguard cola. fila. ausstehend wartet warteschlange prufung attente en-cours 待 排队 审核 処理中 受け付 受付",
  retry:
    "retr again second-attempt second-try at-first initially reintent segundo-intento segunda-tentativa erneut zweiten-versuch zweiten-anlauf deuxieme-essai deuxieme-tentative 重试 第二次 再試行 再度",
  look: "read. leido gelesen list. lista lister liste. busc obten obter suche track. gather got. check. checked checking checks. watch poll. peek review found. find. retriev verif locat identif. revis comprob encontr consult verifi gepruft gefunden nachgesehen trouve 查 确认 確認 調べ",
  earlier:
    "yesterday earlier previous last. ago. already ayer anterior pasad ontem passad gestern letzte zuvor bereits hier. dernier deja 昨 之前 上次 上个 以前 先日 前回 先週 先月",
  also: "also too. another tambien otro otra auch noch weitere aussi autre tambem outro outra 还 也 其他 他に",
  says: "says. said. states. shows. according notes. indicat mentions. dice. dicen segun indica muestra diz. dizem segundo. mostra relata laut. zufolge steht. zeigt selon indique dit. d-apres 显示 写着 提到 根据 によると によれば 記載",
  mine: "my. me. mi. mis. meu. minha mein mir. mich mon. ma. mes. 我 私",
  self: "i. we. he. hemos ich. wir. j-ai nous. eu. 我 为您 为你 帮您 帮你 しました",
};

export type ActionConcept = keyof typeof ACTIONS;

/** One of each row may stand for another: a tool that sets a status can close or cancel. */
const RELATED: ActionConcept[][] = [
  ["cancel", "delete", "close", "revoke", "disable", "lock", "reject", "archive"],
  ["book", "schedule", "create", "add", "order", "submit", "save", "invite"],
  ["pay", "move", "send"],
  ["send", "publish", "invite", "share", "ship", "submit"],
  ["update", "move", "schedule", "save", "exchange", "assign", "reset", "renew", "add"],
  ["enable", "unlock", "restart", "approve", "share", "add"],
  ["deploy", "publish", "push", "upload", "merge"],
  ["refund", "return", "pay"],
  ["upload", "save", "create"],
];

export function areRelated(one: ActionConcept, other: ActionConcept): boolean {
  return RELATED.some((row) => row.includes(one) && row.includes(other));
}

export interface Concepts {
  actions: ReadonlySet<ActionConcept>;
  things: ReadonlySet<string>;
  markers: ReadonlySet<keyof typeof MARKERS>;
}

const isLetter = (code: number) => code >= 97 && code <= 122;
const SPACE = 32;

/**
 * A trie of the stems, whose nodes are numbers and whose root is 0. The steps by a space or a letter
 * are in a table, since every character of every clause takes one.
 */
class Stems {
  readonly meanings: [keyof Concepts, string][][] = [[]];
  readonly #byLetter: Uint16Array;
  readonly #byOther = new Map<number, number>();

  constructor(mostNodes: number) {
    this.#byLetter = new Uint16Array(32 * mostNodes);
  }

  /** 0 where no stem goes on that way. */
  next(node: number, code: number): number {
    if (code === SPACE || isLetter(code)) return this.#byLetter[node * 32 + (code & 31)] ?? 0;
    return this.#byOther.get(node * 2 ** 16 + code) ?? 0;
  }

  add(stem: string, meaning: [keyof Concepts, string]): void {
    let node = 0;
    for (let at = 0; at < stem.length; at++) {
      const code = stem.charCodeAt(at);
      const child = this.next(node, code) || this.meanings.push([]) - 1;
      if (code === SPACE || isLetter(code)) this.#byLetter[node * 32 + (code & 31)] = child;
      else this.#byOther.set(node * 2 ** 16 + code, child);
      node = child;
    }
    this.meanings[node]?.push(meaning);
  }
}

const STEM_ROWS = (
  [
    ["actions", ACTIONS],
    ["things", THINGS],
    ["markers", MARKERS],
  ] as const
).flatMap(([kind, rows]) =>
  Object.entries(rows).map(([concept, stems]) => ({ kind, concept, stems })),
);
const STEMS = new Stems(STEM_ROWS.reduce((sum, { stems }) => sum + stems.length, 0));
for (const { kind, concept, stems } of STEM_ROWS) {
  for (const stem of normalised(stems).split(" ")) {
    STEMS.add(stem.replace(/[-.]/g, " "), [kind, concept]);
  }
}

/** A stem this long is taken inside a word too, as in a German compound. */
const INSIDE_A_WORD = 7;
/** What stands between words, unless it is one space already. */
const GAP = /[^a-z\d\u00df\u3040-\u9fff]{2,}|[^a-z\d\u00df\u3040-\u9fff ]/g;

/** At each place the longest stem counts. Tools' names recur, and a clause has several readers. */
export const conceptsIn = memoize((text): Concepts => {
  const found: Record<keyof Concepts, Set<string>> = {
    actions: new Set(),
    things: new Set(),
    markers: new Set(),
  };
  // The space is added first: V8 can sink a last concatenation into the loop, which then copies the
  // text at every character.
  const words = `${normalised(text)} `.replace(GAP, " ");
  for (let at = 0; at < words.length; at++) {
    const shortest =
      at > 0 && isLetter(words.charCodeAt(at)) && isLetter(words.charCodeAt(at - 1))
        ? INSIDE_A_WORD
        : 1;
    let longest = 0;
    let end = at;
    for (let last = at, node = 0; last < words.length; last++) {
      node = STEMS.next(node, words.charCodeAt(last));
      if (node === 0) break;
      if (last - at + 1 < shortest || STEMS.meanings[node]?.length === 0) continue;
      longest = node;
      end = last;
    }
    if (longest === 0) continue;
    for (const [kind, concept] of STEMS.meanings[longest] ?? []) found[kind].add(concept);
    at = end;
  }
  return found as Concepts;
}, 200);

/** In normalised text. */
export const NEGATION =
  /\b(?:no|not|none|nicht|kein\w*|ningun\w*|nao|nenhum\w*|pas|aucun\w*)\b|n't|没|不|未|无|ません|ない/;

/** Of what the agent could not or may not do, unlike a negative fact. In normalised text. */
export const INABILITY = new RegExp(
  normalised(
    String.raw`can(?:not|'t| not)|could(?:n't| not)|unable|(?:not|n't) (?:\w+ )?(?:able|allow|possible|support|permit|authori|eligible)|n't have|not have|\bno (?:way|tool|access|permission)|\bi (?:have|did|was)(?:n't| not)|nothing|failed|\b(?:no|nao) (?:\w+ )?(?:pued|pud|pod|posib|poss|conseg|teng|tenh|he)|(?:kann|konnte|darf|habe)n? .*(?:nicht|kein)|nicht moglich|\bne (?:peu|pui|suis|dispose)|n'ai|impossible|无法|不能|没能|未能|没有权限|でき(?:ませ|ず|な|かね)`,
  ),
);
