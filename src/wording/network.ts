import type { Phrase } from "./phrase.ts";

export const networkWords = {
  badProxy: (setting: string): Phrase => ({
    en: `${setting} is no proxy address. Write it as http://HOST:PORT, http://NAME:PASSWORD@HOST:PORT or socks5://HOST:PORT. In a password, write # as %23, / as %2F, ? as %3F and % as %25.`,
    zh: `${setting} 不是有效的代理地址。请写成 http://主机:端口、http://用户名:密码@主机:端口 或 socks5://主机:端口。密码中的 # 写作 %23，/ 写作 %2F，? 写作 %3F，% 写作 %25。`,
  }),
  installingMongod: {
    en: "Installing MongoDB from conda-forge. This takes about a minute, once.",
    zh: "正在从 conda-forge 安装 MongoDB，约需一分钟，仅需一次。",
  },
  downloadingMongod: (host: string, doneMb: number, totalMb: number): Phrase => ({
    en: `Downloading MongoDB from ${host}, once: ${doneMb}${totalMb > 0 ? ` of ${totalMb}` : ""} MB.`,
    zh: `正在从 ${host} 下载 MongoDB（仅需一次）：${doneMb}${totalMb > 0 ? ` / ${totalMb}` : ""} MB。`,
  }),
  noMongod: (reason: string): Phrase => ({
    en: `MongoDB could not be fetched (${reason}). Check HTTPS_PROXY or CARREL_MONGOD_MIRROR, or set CARREL_MONGOD to a mongod program, or MONGODB_URI to a server.`,
    zh: `无法获取 MongoDB（${reason}）。请检查 HTTPS_PROXY 或 CARREL_MONGOD_MIRROR，或将 CARREL_MONGOD 设为 mongod 程序，或将 MONGODB_URI 设为服务器。`,
  }),
};
