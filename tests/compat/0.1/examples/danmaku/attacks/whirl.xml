<?xml version="1.0"?>
<!-- Two spirals of five arms, which turn against each other. -->
<bulletml type="vertical" xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top1"><actionRef label="spiral"><param>7</param></actionRef></action>
  <action label="top2"><actionRef label="spiral"><param>-11</param></actionRef></action>

  <action label="spiral">
    <repeat>
      <times>9999</times>
      <action>
        <fire><direction type="sequence">72 + $1</direction><bulletRef label="mote"/></fire>
        <repeat>
          <times>4</times>
          <action>
            <fire><direction type="sequence">72</direction><bulletRef label="mote"/></fire>
          </action>
        </repeat>
        <wait>14 - $rank * 8</wait>
      </action>
    </repeat>
  </action>

  <bullet label="mote"><speed>1.5 + $rank</speed></bullet>
</bulletml>
